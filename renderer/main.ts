// This import comes first, since core/ builds its schemas as it loads.
import './zod-without-eval.ts';
import './styles/tokens.css';
import './styles/base.css';
import { mount } from 'svelte';
import App from './App.svelte';

mount(App, { target: document.body });
