/** Gives the page `window.gemmlab`, and nothing else of Electron or Node. */
import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge, LabEvent } from '../../core/api.ts';
import { EVENT_CHANNEL, type Requests } from './channels.ts';

function request<C extends keyof Requests>(channel: C): Requests[C] {
  return ((...args: unknown[]) => ipcRenderer.invoke(channel, ...args)) as Requests[C];
}

const bridge: Bridge = {
  call: request('call'),
  saveFile: request('saveFile'),
  subscribe(listener) {
    // The IPC event stays on this side: it would hand the page ipcRenderer itself.
    const relay = (_ipcEvent: unknown, event: LabEvent) => listener(event);
    ipcRenderer.on(EVENT_CHANNEL, relay);
    return () => {
      ipcRenderer.off(EVENT_CHANNEL, relay);
    };
  },
};

contextBridge.exposeInMainWorld('gemmlab', bridge);
