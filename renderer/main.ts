import '@fontsource-variable/inter/opsz.css';
import './styles/tokens.css';
import './styles/base.css';
import { mount } from 'svelte';
import type { Backend } from '#shared/backend.ts';
import { loopbackBackend } from './service/loopback.ts';
import App from './shell/App.svelte';

declare global {
  interface Window {
    /** Set by the preload script, under Electron. */
    lifeboat?: Backend;
  }
}

mount(App, { target: document.body, props: { backend: window.lifeboat ?? loopbackBackend } });
