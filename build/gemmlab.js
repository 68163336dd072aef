#!/usr/bin/env node
/** The `gemmlab` command. */
import { launch } from './launcher/launch.js';

void launch('cli', process.argv.slice(2));
