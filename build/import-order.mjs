// An ESLint rule. `no-restricted-imports` sees only the text of a path, and does not see `import()` at all.
import { dirname, relative, resolve, sep } from 'node:path';

/** Its options are a folder, and the names in that folder, lowest first. @type {import('eslint').Rule.RuleModule} */
export const importOrder = {
  meta: {
    type: 'problem',
    schema: [{ type: 'string' }, { type: 'array', items: { type: 'string' }, uniqueItems: true }],
    messages: {
      upwards: '{{own}} may not import {{other}}, which stands above it: see docs/architecture.md.',
      unplaced: 'Give {{own}} its place in the order in eslint.config.js.',
    },
  },
  create(context) {
    const [root, order] = context.options;
    /** @param {string} path */
    const layerOf = (path) => relative(root, path).split(sep)[0] ?? '';
    const own = layerOf(context.filename);
    if (!order.includes(own))
      return { Program: (node) => context.report({ node, messageId: 'unplaced', data: { own } }) };
    return {
      /** @param {import('estree').Literal} node */
      ':matches(ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration, TSImportType) > Literal.source'(
        node,
      ) {
        const path = String(node.value);
        if (!path.startsWith('.')) return;
        const other = layerOf(resolve(dirname(context.filename), path));
        if (order.indexOf(other) > order.indexOf(own))
          context.report({ node, messageId: 'upwards', data: { own, other } });
      },
    };
  },
};
