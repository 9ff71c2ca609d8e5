import { contextBridge, ipcRenderer, type IpcRendererEvent } from 'electron';
import type { ServiceEvent } from '#shared/api.ts';
import { CHANNELS, type Backend } from '#shared/backend.ts';

const bridge: Backend = {
  call: (name, input) => ipcRenderer.invoke(CHANNELS.call, name, input),
  pickPath: (kind) => ipcRenderer.invoke(CHANNELS.pickPath, kind),
  startAtLogin: (on) => ipcRenderer.invoke(CHANNELS.startAtLogin, on),
  subscribe(listener) {
    // Electron's own event would hand the page `ipcRenderer`, so only the payload is passed on.
    const forward = (_: IpcRendererEvent, event: ServiceEvent): void => listener(event);
    ipcRenderer.on(CHANNELS.event, forward);
    return () => void ipcRenderer.off(CHANNELS.event, forward);
  },
};

contextBridge.exposeInMainWorld('lifeboat', bridge);
