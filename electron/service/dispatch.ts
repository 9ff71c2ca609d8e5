import { CALL_INPUTS, type CallInput, type CallName, type CallOutput, type Result } from '#shared/api.ts';
import { LifeboatError, toFailure } from '#shared/errors.ts';

export type Handlers = {
  [Name in CallName]: (input: CallInput<Name>) => CallOutput<Name> | Promise<CallOutput<Name>>;
};

/** The one way in for both hosts: nothing from a window reaches a handler unchecked. Never rejects. */
export async function dispatch(handlers: Handlers, name: string, input: unknown): Promise<Result<unknown>> {
  try {
    if (!isCallName(name)) throw new LifeboatError('usage', `There is no call named "${name}".`);
    return { ok: true, value: await handle(handlers, name, input) };
  } catch (error) {
    return { ok: false, failure: toFailure(error) };
  }
}

function isCallName(name: string): name is CallName {
  return Object.hasOwn(CALL_INPUTS, name);
}

function handle<Name extends CallName>(handlers: Handlers, name: Name, input: unknown): unknown {
  const parsed = CALL_INPUTS[name].safeParse(input);
  if (parsed.success) return handlers[name](parsed.data as CallInput<Name>);
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`);
  throw new LifeboatError('usage', `That request cannot be used (${faults.slice(0, 3).join('; ')}).`);
}
