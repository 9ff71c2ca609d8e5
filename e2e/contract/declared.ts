// The part of the contract that the code declares, and that no run is needed to see.
import type { Command } from 'commander';
import { z } from 'zod';
import { fullNameOf } from '../../electron/cli/help.ts';
import { createProgram } from '../../electron/cli/program.ts';
import { policyJsonSchema } from '../../electron/engine/policy/schema.ts';
import { COLUMNS } from '../../electron/engine/reconcile/sheet/format.ts';
import { CALL_INPUTS } from '../../shared/api.ts';
import { ALERT_KINDS } from '../../shared/api/alerts.ts';
import { ERROR_CODES } from '../../shared/errors.ts';
import { REPORT_FAULTS } from '../../shared/fleet.ts';
import { SIGNS } from '../../shared/guard.ts';
import { DECISIONS, FILE_VERDICTS } from '../../shared/reconcile.ts';
import { VERDICTS } from '../../shared/status.ts';
import { type Facts, note } from './facts.ts';

const WORDS = {
  'error code': ERROR_CODES,
  verdict: VERDICTS,
  'sign of a hold': SIGNS,
  'kind of alert': ALERT_KINDS,
  'fault in a fleet report': REPORT_FAULTS,
  'column of a plan': COLUMNS,
  'verdict in a plan': FILE_VERDICTS,
  'decision in a plan': DECISIONS,
};

export const everyCommand = (command = createProgram()): Command[] => [
  command,
  ...command.commands.flatMap((inner) => everyCommand(inner)),
];

function noteCommand(facts: Facts, command: Command) {
  const add = (key: string, value: string) =>
    note(facts, `command: lifeboat ${fullNameOf(command)}`.trim(), key, value);
  const needed = [
    ...command.registeredArguments.filter(({ required }) => required).map((argument) => argument.name()),
    ...command.options.filter(({ mandatory }) => mandatory).map(({ long }) => long),
  ];
  add('needs', needed.join(' ') || 'nothing');
  for (const [index, argument] of command.registeredArguments.entries())
    add(`argument ${index + 1}`, argument.name() + (argument.variadic ? '...' : ''));
  for (const { long, short, required, optional, variadic, argChoices = [] } of command.options) {
    const takes = variadic ? 'values' : required ? 'a value' : optional ? 'an optional value' : 'no value';
    for (const flag of [long, short]) if (flag) add(flag, takes);
    for (const choice of argChoices) add(`${long} ${choice}`, 'a choice');
  }
}

/** Each object's needed keys are one fact, so that needing one more is a change and not an addition. */
function noteSchema(facts: Facts, section: string, schema, path: string) {
  for (const branch of schema.anyOf ?? schema.oneOf ?? []) noteSchema(facts, section, branch, path);
  const needs = schema.required ? ` needing ${schema.required.toSorted().join(', ')}` : '';
  for (const type of [schema.type ?? []].flat()) note(facts, section, path || '.', type + needs);
  for (const choice of schema.enum ?? (schema.const === undefined ? [] : [schema.const]))
    note(facts, section, `${path} ${choice}`, 'a choice');
  if (schema.items) noteSchema(facts, section, schema.items, `${path}[]`);
  const others = typeof schema.additionalProperties === 'object' ? { '*': schema.additionalProperties } : {};
  for (const [key, inner] of Object.entries({ ...schema.properties, ...others }))
    noteSchema(facts, section, inner, path ? `${path}.${key}` : key);
}

export function noteDeclared(facts: Facts) {
  for (const command of everyCommand()) noteCommand(facts, command);
  for (const [kind, words] of Object.entries(WORDS))
    for (const word of words) note(facts, `words: ${kind}`, word, 'in use');
  noteSchema(facts, 'policy keys', policyJsonSchema(), '');
  for (const [call, input] of Object.entries(CALL_INPUTS))
    noteSchema(facts, 'service: what calls take', z.toJSONSchema(input, { io: 'input' }), call);
}
