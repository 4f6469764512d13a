version: 1
system: You are the assistant of a bicycle shop.
now: 2026-03-02T09:00:00+01:00
cases:
  - id: search-under-price
    user: Do you have any helmets for 60 euros or less?
    expect:
      - tool: search_products
        args: {query: {$contains: helmet}, max_price: 60}
  - id: search-top-three
    user: Show me three saddles.
    expect:
      - tool: search_products
        args: {query: {$contains: saddle}, limit: 3}
  - id: order-contents
    user: What did I buy in order 1042?
    expect:
      - tool: get_order
        args: {order_id: "1042"}
  - id: order-total
    user: How much did I pay for order 2210?
    expect:
      - tool: get_order
        args: {order_id: "2210"}
  - id: parcel-whereabouts
    user: Where is my parcel? The order number is 3307.
    expect:
      - tool: track_order
        args: {order_id: "3307"}
  - id: parcel-arrival
    user: When will order 1875 arrive?
    expect:
      - tool: track_order
        args: {order_id: "1875"}
  - id: repair-tomorrow
    user: I have a flat tyre. Book me in for tomorrow, please.
    expect:
      - tool: book_repair
        args: {service: puncture, day: "2026-03-03"}
  - id: repair-on-date
    user: Please book my bike in to have its brakes fixed on 10 March.
    expect:
      - tool: book_repair
        args: {service: brakes, day: "2026-03-10"}
  - id: thanks
    user: Thanks, that's all for today!
    expect: []
    because: irrelevant
