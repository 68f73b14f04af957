import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const markup = '/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/';

export default defineConfig({
  files: ['**/*.ts', '**/*.tsx'],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    eqeqeq: ['error', 'smart'],
    '@typescript-eslint/switch-exhaustiveness-check': 'error',
    'no-restricted-syntax': ['error', { selector: `[name=${markup}]`, message: "A program's output must stay text." }],
  },
});
