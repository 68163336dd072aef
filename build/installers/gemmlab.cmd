@echo off
rem The `gemmlab` command of an installed app: its own Electron, run as Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0gemmlab-desktop.exe" "%~dp0resources\app\out\main\cli.js" %*
