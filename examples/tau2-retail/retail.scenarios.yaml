# What the 16 tools of τ²-bench's retail domain do. See README.md for the files to copy here.
version: 1
state: ./db.json
steps: 100

behaviour:
  calculate:
    risk: read
    let:
      tokens: '[$match(args.expression, /\d*\.?\d+|\S/).match]'
      # Recursive descent. Each function gives a value, and the position of the next token.
      parsed: >-
        (
          $operand := function($at) {(
            $token := $tokens[$at];
            $token in ["+", "-"]
              ? ($next := $operand($at + 1); {"value": $token = "-" ? -$next.value : $next.value, "at": $next.at})
            : $token = "("
              ? ($inner := $terms($factors($operand($at + 1)));
                  $tokens[$inner.at] = ")" ? {"value": $inner.value, "at": $inner.at + 1} : $error("Invalid expression"))
            : $contains($token, /\d/) ? {"value": $number("0" & $token), "at": $at + 1}
            : $error("Invalid expression")
          )};
          $factors := function($left) {(
            $sign := $tokens[$left.at];
            $sign in ["*", "/"]
              ? ($right := $operand($left.at + 1);
                  $assert($sign = "*" or $right.value != 0, "Division by zero");
                  $factors({"value": $sign = "*" ? $left.value * $right.value : $left.value / $right.value, "at": $right.at}))
              : $left
          )};
          $terms := function($left) {
            $tokens[$left.at] in ["+", "-"]
              ? ($right := $factors($operand($left.at)); $terms({"value": $left.value + $right.value, "at": $right.at}))
              : $left
          };
          $terms($factors($operand(0)))
        )
    require:
      - { that: $parsed.at = $count($tokens), error: Invalid expression }
    returns: $string($round($parsed.value, 2))

  find_user_id_by_email:
    risk: read
    let: { user: '(state.users.*[$lowercase(email) = $lowercase($$.args.email)])[0]' }
    require:
      - &user-exists { that: $exists($user), error: User not found }
    returns: $user.user_id

  find_user_id_by_name_zip:
    risk: read
    let:
      user: >-
        (state.users.*[address.zip = $$.args.zip
          and $lowercase(name.first_name) = $lowercase($$.args.first_name)
          and $lowercase(name.last_name) = $lowercase($$.args.last_name)])[0]
    require: [*user-exists]
    returns: $user.user_id

  get_user_details:
    risk: read
    let: { user: &named-user '$lookup(state.users, args.user_id)' }
    require: [*user-exists]
    returns: $user

  get_order_details:
    risk: read
    let: { order: &order '$lookup(state.orders, args.order_id)' }
    require:
      - &order-exists { that: $exists($order), error: Order not found }
    returns: $order

  get_product_details:
    risk: read
    let: { product: '$lookup(state.products, args.product_id)' }
    require:
      - { that: $exists($product), error: Product not found }
    returns: $product

  get_item_details:
    risk: read
    let: { variant: '$lookup(state.products.*.variants, args.item_id)' }
    require:
      - { that: $exists($variant), error: Item not found }
    returns: $variant

  list_all_product_types:
    risk: read
    returns: 'state.products.*{name: product_id}'

  transfer_to_human_agents:
    risk: write
    returns: '"Transfer successful"'

  modify_user_address:
    risk: write
    let: { user: *named-user }
    require: [*user-exists]
    effects:
      - merge: '["users", args.user_id]'
        value: &address >-
          {"address": args.{"address1": address1, "address2": address2, "city": city,
            "country": country, "state": state, "zip": zip}}
    returns: *named-user

  modify_pending_order_address:
    risk: write
    let: { order: *order }
    require:
      - *order-exists
      # An order whose items were changed still counts as pending here.
      - &still-pending { that: '$contains($order.status, "pending")', error: Non-pending order cannot be modified }
    effects:
      - { merge: &order-path '["orders", args.order_id]', value: *address }
    returns: *order

  modify_pending_order_payment:
    risk: write
    let:
      order: *order
      methods: &methods $order ? $lookup(state.users, $order.user_id).payment_methods
      method: &method $lookup($methods, args.payment_method_id)
      paid: $order.payment_history[0]
      former: $paid ? $lookup($methods, $paid.payment_method_id)
    require:
      - *order-exists
      - *still-pending
      - &method-exists { that: $exists($method), error: Payment method not found }
      - that: $count($order.payment_history) = 1 and $paid.transaction_type = "payment"
        error: The order must have exactly one payment
      - that: $method.id != $former.id
        error: The new payment method must differ from the current one
      - that: $method.source != "gift_card" or $method.balance >= $paid.amount
        error: The gift card's balance does not cover the order
    effects:
      - merge: *order-path
        value: >-
          {"payment_history": [$paid,
            {"transaction_type": "payment", "amount": $paid.amount, "payment_method_id": $method.id},
            {"transaction_type": "refund", "amount": $paid.amount, "payment_method_id": $former.id}]}
      - each: $method[source = "gift_card"]
        merge: &card-path '["users", $order.user_id, "payment_methods", $item.id]'
        value: '{"balance": $round($item.balance - $paid.amount, 2)}'
      - each: $former[source = "gift_card"]
        merge: *card-path
        value: '{"balance": $round($item.balance + $paid.amount, 2)}'
    returns: *order

  cancel_pending_order:
    risk: irreversible
    key: [order_id]
    let: { order: *order, methods: *methods }
    require:
      - *order-exists
      - { that: $order.status = "pending", error: Non-pending order cannot be cancelled }
      - { that: 'args.reason in ["no longer needed", "ordered by mistake"]', error: Invalid reason }
    effects:
      - merge: *order-path
        value: >-
          {"status": "cancelled", "cancel_reason": args.reason,
            "payment_history": $append($order.payment_history,
              $order.payment_history.$merge([$, {"transaction_type": "refund"}]))}
      - each: $methods.*[source = "gift_card" and id in $order.payment_history.payment_method_id]
        merge: *card-path
        value: '{"balance": $round($item.balance + $sum($order.payment_history[payment_method_id = $item.id].amount), 2)}'
    returns: *order

  return_delivered_order_items:
    risk: irreversible
    key: [order_id]
    let: { order: *order, methods: *methods, method: *method }
    require:
      - *order-exists
      - { that: $order.status = "delivered", error: Non-delivered order cannot be returned }
      - *method-exists
      - that: $method.source = "gift_card" or $method.id = $order.payment_history[0].payment_method_id
        error: A refund goes to the original payment method or to a gift card
      - &items-in-order
        that: >-
          $count($filter(args.item_ids, function($id) {
            $count(args.item_ids[$ = $id]) > $count($order.items[item_id = $id]) })) = 0
        error: Some item is not in the order
    effects:
      - merge: *order-path
        value: >-
          {"status": "return requested", "return_items": [$sort(args.item_ids)], "return_payment_method_id": $method.id}
    returns: *order

  exchange_delivered_order_items:
    risk: irreversible
    key: [order_id]
    let: &swapping
      order: *order
      methods: *methods
      method: *method
      swaps: >-
        [$map(args.item_ids, function($id, $index) {(
          $old := ($order.items[item_id = $id])[0];
          $wanted := args.new_item_ids[$index];
          {"old": $old, "new": $old and $wanted ? $lookup($lookup(state.products, $old.product_id).variants, $wanted)}
        )})]
      difference: $sum([$swaps.(new.price - old.price)])
    require:
      - *order-exists
      - { that: $order.status = "delivered", error: Non-delivered order cannot be exchanged }
      - *items-in-order
      - &one-for-one
        that: $count(args.item_ids) = $count(args.new_item_ids)
        error: Each item needs one new item
      - &available
        that: $count($swaps[new.available]) = $count($swaps)
        error: Some new item is not an available variant of the same product
      - *method-exists
      - that: $method.source != "gift_card" or $method.balance >= $round($difference, 2)
        error: &short-balance The gift card's balance does not cover the price difference
    effects:
      - merge: *order-path
        value: >-
          {"status": "exchange requested", "exchange_items": [$sort(args.item_ids)],
            "exchange_new_items": [$sort(args.new_item_ids)], "exchange_payment_method_id": $method.id,
            "exchange_price_difference": $round($difference, 2)}
    returns: *order

  modify_pending_order_items:
    risk: irreversible
    key: [order_id]
    let: *swapping
    require:
      - *order-exists
      - { that: $order.status = "pending", error: Non-pending order cannot be modified }
      - *items-in-order
      - *one-for-one
      - { that: '$count($swaps[old.item_id = new.item_id]) = 0', error: A new item must differ from the old one }
      - *available
      - *method-exists
      - { that: $method.source != "gift_card" or $method.balance >= $difference, error: *short-balance }
    effects:
      # As in τ², every changed item takes the price and options of the last new one, and the amount is not rounded.
      - merge: *order-path
        value: >-
          {"status": "pending (item modified)",
            "payment_history": $append($order.payment_history, {
              "transaction_type": $difference > 0 ? "payment" : "refund",
              "amount": $abs($difference), "payment_method_id": $method.id}),
            "items": [$reduce($swaps, function($items, $swap) {(
              $at := $min($map($items, function($each, $index) { $each.item_id = $swap.old.item_id ? $index }));
              $change := $swaps[-1].new.{"item_id": $swap.new.item_id, "price": price, "options": options};
              $map($items, function($each, $index) { $index = $at ? $merge([$each, $change]) : $each })
            )}, $order.items)]}
      - each: $method[source = "gift_card"]
        merge: *card-path
        value: '{"balance": $round($item.balance - $difference, 2)}'
    returns: *order

policy:
  text: ./policy.md
  rules:
    - id: identify-first
      tool:
        - get_user_details
        - get_order_details
        - cancel_pending_order
        - exchange_delivered_order_items
        - modify_pending_order_address
        - modify_pending_order_items
        - modify_pending_order_payment
        - modify_user_address
        - return_delivered_order_items
      must: $exists(calls[tool in ["find_user_id_by_email", "find_user_id_by_name_zip"]].result)
      message: The customer was not identified first, by email or by name and zip code.
    - id: one-call-at-a-time
      must: $count(turn.calls) = 1
      message: The message has more than one call.
    - id: call-or-speak
      must: $trim(turn.text) = ""
      message: The message has both a call and text for the customer.
