let cancel: AbortController | undefined;

/** Once this is asked for, the first Ctrl+C ends the work in good order, and a second ends the process. */
export function interruption(): AbortSignal {
  if (!cancel) {
    const own = (cancel = new AbortController());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => own.abort());
  }
  return cancel.signal;
}
