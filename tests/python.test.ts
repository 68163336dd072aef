import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PYTHON_FOLDER } from '../main/paths.ts';
import { isRunning } from './support/engines.ts';
import { program, torchTest } from './support/python.ts';
import { writeFiles } from './support/scratch.ts';
import { openTerminal } from './support/terminal.ts';

function openFolder(files) {
  const terminal = openTerminal();
  for (const [name, text] of Object.entries(files))
    writeFileSync(join(terminal.folder, name), text);
  const command = (functions, flags) => {
    const named = functions.map((name) => `--kernel-file my.py:${name}`).join(' ');
    return `run --device cpu --threads 1 ${named} ${flags}`;
  };
  async function measure(functions, flags) {
    const { status, stdout, stderr } = await terminal.gemmlab(command(functions, flags), '--json');
    expect(stdout, stderr).not.toBe('');
    const [{ run, results }] = JSON.parse(stdout).runs;
    const of = (name) => results.filter(({ kernel }) => kernel === `my.py:${name}`);
    return { status, run, results, of };
  }
  return { ...terminal, command, measure };
}

torchTest('functions are measured as written, and each failure is its own', async () => {
  const { measure, folder } = openFolder({
    'worker.py': 'from torch import matmul',
    'my.py': `
import ctypes, os, sys
from worker import matmul
print('{"error": "failed", "message": "no"}')
open('imports', 'a').write('x')

def returns(a, b):
    assert a.shape[1] == b.shape[0] and a.is_contiguous() and b.is_contiguous()
    return matmul(a, b)

def writes(a, b, c):
    print('{}')
    os.write(1, b'{}\\n')
    matmul(a, b, out=c)

def raises(a, b):
    return 1 / 0

def exits(a, b):
    sys.exit(3)

def widens(a, b):
    return (a @ b).float()

def transposes(a, b):
    return (a @ b).T

def forgets(a, b):
    a @ b

if __name__ == '__main__':
    raise SystemExit('run as a program')
`,
  });
  const names = [
    'returns',
    'writes',
    'raises',
    'exits',
    'widens',
    'transposes',
    'forgets',
    'absent',
  ];
  const flags = '--sizes 24x40x16 --precision fp16,bf16 --kernels torch';
  const { status, run, results, of } = await measure(names, flags);
  for (const ok of [of('returns'), of('writes'), results.filter((one) => one.kernel === 'torch')]) {
    expect(ok).toMatchObject(
      ['fp16', 'bf16'].map((outputType) => ({ status: 'ok', problem: { outputType } })),
    );
  }
  const reason = (name) => `${of(name)[0].status}: ${of(name)[0].reason}`;
  expect(reason('raises')).toMatch(/^failed: ZeroDivisionError.*my\.py", line 17, in raises/s);
  expect(reason('raises')).not.toContain('gemmlab_worker');
  expect(reason('exits')).toMatch(/^failed: SystemExit: 3/);
  expect(reason('widens')).toMatch(/^unsupported: .*give --output-type fp32/);
  expect(reason('transposes')).toMatch(/^failed: .*returned 40×24, but C is 24×40/);
  expect(reason('forgets')).toMatch(/^failed: .*must return a plain tensor, not NoneType/);
  expect(reason('absent')).toMatch(/^failed: my.py has no function absent. It has .*returns/);
  expect(status).toBe(1);
  expect(run.environment.libraries).toMatchObject({
    Python: expect.stringMatching(/^3\./),
    PyTorch: expect.stringMatching(/^\d/),
  });
  expect(readFileSync(join(folder, 'imports'), 'utf8')).toBe('x');
  expect(readdirSync(folder)).not.toContain('__pycache__');
});

torchTest("a file may be named like its package, and may set PyTorch's precision", async () => {
  const { measure, folder } = openFolder({});
  writeFiles(folder, {
    'gemm/__init__.py': '',
    'gemm/bad.py': '1 / 0',
    'gemm/gemm.py': `
import torch
torch.set_float32_matmul_precision('medium')

def f(a, b):
    assert torch.get_float32_matmul_precision() == 'highest'
    return a @ b
`,
  });
  const files = '--kernel-file gemm/gemm.py:f --kernel-file gemm/bad.py:f';
  const { results } = await measure([], `--sizes 16 --kernels cpu-naive ${files}`);
  expect(results.map(({ status }) => status)).toEqual(['ok', 'ok', 'failed']);
  expect(results[2].reason).toMatch(/last\):\n *File ".*bad\.py", line 1/);
});

torchTest('bias, scales and group ends come as keywords', async () => {
  const { measure } = openFolder({
    'my.py': `
import torch

def full(a, b, out, *, bias, scale_a, scale_b, group_ends, activation, alpha, beta):
    assert activation == 'relu'
    start = 0
    for group, end in enumerate(group_ends.tolist()):
        rows = slice(start, end)
        product = (a.float() * scale_a)[rows] @ (b[group].float() * scale_b[group])
        out[rows] = (alpha * product + beta * out[rows].float() + bias.float()).relu()
        start = end

def plain(a, b):
    return a @ b
`,
  });
  const { of } = await measure(
    ['full', 'plain'],
    '--sizes 24x40x16 --precision fp8 --scaling row --groups 20,0,4 --epilogue bias+relu ' +
      '--alpha 0.5 --beta 2 --pad 3 --kernels cpu-naive',
  );
  expect(of('full')).toMatchObject([{ status: 'ok', reason: null }]);
  expect(of('plain')).toMatchObject([
    { status: 'unsupported', reason: expect.stringContaining('needs a parameter `bias`') },
  ]);
});

torchTest('row scales have the strides that _scaled_mm takes', async () => {
  const { measure } = openFolder({
    'my.py': `
def f(a, b, scale_a, scale_b, out_dtype):
    assert scale_a.stride() == scale_b.stride() == (1, 1)
    return ((a.float() * scale_a) @ (b.float() * scale_b)).to(out_dtype)
`,
  });
  const flags = '--sizes 32x16x48 --precision fp8 --scaling row --kernels cpu-naive';
  expect((await measure(['f'], flags)).of('f')).toMatchObject([{ status: 'ok', reason: null }]);
});

torchTest('a slow start is no hang, and a crash or a hang costs only its own result', async () => {
  const { measure } = openFolder({
    'my.py': `
import ctypes, functools, itertools, time
calls = itertools.count()

def crashes(a, b):
    ctypes.string_at(0)

def hangs(a, b):
    while next(calls):
        pass
    return a @ b

compile_once = functools.cache(lambda: time.sleep(4))

def compiles(a, b):
    compile_once()
    return a @ b
`,
  });
  const flags = '--sizes 16 --kernels cpu-naive --time-limit 3';
  const { of } = await measure(['crashes', 'hangs', 'compiles'], flags);
  expect(of('crashes')[0].reason).toMatch(/^Python was ended by SIGSEGV.*my\.py", line 6/s);
  expect(of('hangs')).toMatchObject([{ status: 'failed', reasonCode: 'time-limit' }]);
  expect(of('compiles')).toMatchObject([{ status: 'ok' }]);
});

torchTest.for([
  ['a compiler', 'site-packages/triton/compiler/compiler.py', 'compile', 'True'],
  ['an autotuner that waits for the card', '/triton/runtime/autotuner.py', 'synchronize', 'False'],
  ['a loop of the user’s', '/home/triton/my.py', 'matmul', 'False'],
])('more time is given only while compiling: %s', ([, file, name, isCompiling]) => {
  const script = `
import threading
from gemmlab_worker.compiling import is_compiling
entered, hold = threading.Lock(), threading.Lock()
entered.acquire(), hold.acquire()
exec(compile('def ${name}(): entered.release(); hold.acquire()', '${file}', 'exec'))
thread = threading.Thread(target=${name}, daemon=True)
thread.start(), entered.acquire()
print(is_compiling(thread.ident))`;
  const ran = spawnSync(program, ['-B', '-c', script], { cwd: PYTHON_FOLDER, encoding: 'utf8' });
  expect(ran.stdout.trim(), ran.stderr).toBe(isCompiling);
});

torchTest('neither a worker nor what it started outlives a killed engine', async () => {
  const { start, command, folder } = openFolder({
    'my.py': `
import ctypes, os, subprocess

def holds_the_lock(a, b):
    child = subprocess.Popen(['sleep', '600'])
    open('new', 'w').write(f'{os.getppid()} {os.getpid()} {child.pid}')
    os.rename('new', 'pids')
    ctypes.PyDLL(None).pause()
`,
  });
  const sweep = start(command(['holds_the_lock'], '--sizes 16 --kernels cpu-naive'));
  const file = join(folder, 'pids');
  await expect.poll(() => existsSync(file), { timeout: 90_000 }).toBe(true);
  const [engine, ...others] = readFileSync(file, 'utf8').split(' ').map(Number);
  expect(others.map(isRunning)).toEqual([true, true]);
  process.kill(engine, 'SIGKILL');
  await expect.poll(() => others.map(isRunning)).toEqual([false, false]);
  expect((await sweep.ended).status).toBe(1);
});

torchTest('doctor shows the Python, and one without PyTorch gets the cure', async () => {
  const { gemmlab, json, folder } = openFolder({ 'my.py': '' });
  expect((await gemmlab('doctor')).stdout).toMatch(/^Python +3\.\d+.*\nPyTorch +\d/m);
  spawnSync(program, ['-m', 'venv', '--without-pip', join(folder, 'bare')]);
  const bare = await json('doctor --python ./bare');
  expect(bare.libraries.at(-1)).toMatchObject({ name: 'PyTorch', found: false });
  const refused = await gemmlab('run --device cpu --kernel-file my.py:f --python ./bare');
  expect(refused.stderr).toMatch(/has no PyTorch.*--python/s);
  expect(refused.status).toBe(2);
});

test('a Python that cannot be run is named, and stops only the runs that need it', async () => {
  const { gemmlab } = openTerminal();
  const run = 'run --device cpu --sizes 8 --python /no/python --kernels';
  expect((await gemmlab(`${run} torch`)).stderr).toContain('/no/python cannot be run as Python');
  expect((await gemmlab(`${run} cpu-naive`)).status).toBe(0);
});
