const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/;

/** Whether ssh would go on, unasked, to a host whose key it has never seen. `value` gives a keyword's, in any case. */
export function acceptsNewKey(hostName: string, value: (keyword: string) => string | undefined): boolean {
  const says = (keyword: string, words: RegExp): boolean => words.test(value(keyword) ?? '');
  const isLocal =
    LOOPBACK.test(hostName) && !says('proxyjump', /^(?!none$)./i) && !says('proxycommand', /^(?!none$)./i);
  return (
    says('stricthostkeychecking', /^(accept-new|no|off|false)$/i) ||
    (isLocal && says('nohostauthenticationforlocalhost', /^(yes|true)$/i))
  );
}
