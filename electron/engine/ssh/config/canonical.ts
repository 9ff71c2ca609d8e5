import dns from 'node:dns';
import { isIP, SocketAddress } from 'node:net';
import { notInDomains } from '../failures.ts';
import type { Chosen } from './chosen.ts';
import type { Query } from './query.ts';

const FAMILIES = { any: 0, inet: 4, inet6: 6 } as const;

export function addressFamily(chosen: Chosen): 0 | 4 | 6 {
  return FAMILIES[chosen.oneOf('addressfamily', ['any', 'inet', 'inet6']) ?? 'any'];
}

export function canonicalisation(chosen: Chosen): 'no' | 'yes' | 'always' {
  return chosen.oneOf('canonicalizehostname', ['no', 'yes', 'always']) ?? 'no';
}

export function isCanonicalised(query: Query): boolean {
  const when = canonicalisation(query.chosen);
  return when === 'always' || (when === 'yes' && query.isDirect());
}

/** An address in the one spelling that known_hosts has for it, such as 127.0.0.1 for 127.1. */
function asAddress(name: string): string | undefined {
  // A zone names an interface, whose case matters.
  if (name.includes('%')) return name.replace(/^[^%]*/, (address) => address.toLowerCase());
  if (isIP(name) === 6) return new SocketAddress({ address: name, family: 'ipv6' }).address;
  if (!/^[\d.]*\d$/.test(name)) return undefined;
  return URL.canParse(`http://${name}`) ? new URL(`http://${name}`).hostname : name;
}

/** The name that the first pass ends with: in lower case, and completed with CanonicalDomains if that is asked for. */
export async function settleName(query: Query): Promise<string> {
  const { chosen } = query;
  const address = asAddress(query.hostName());
  const name = address ?? query.hostName().toLowerCase();
  if (address || !isCanonicalised(query)) return name;

  const isAnchored = name.endsWith('.');
  if (!isAnchored && name.split('.').length - 1 > chosen.count('canonicalizemaxdots', 1)) return name;
  const domains = chosen.unlessNone('canonicaldomains')?.values ?? [];
  const candidates = isAnchored ? [name] : domains.map((domain) => `${name}.${domain.replace(/\.?$/, '.')}`);
  const family = addressFamily(chosen);
  for (const candidate of candidates) {
    const isFound = await new Promise((resolve) =>
      dns.lookup(candidate, { family }, (error) => resolve(!error)),
    );
    if (isFound) return candidate.slice(0, -1).toLowerCase();
  }
  if (chosen.flag('canonicalizefallbacklocal', true)) return name;
  throw notInDomains(name, domains);
}
