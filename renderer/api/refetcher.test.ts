import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Refetcher } from './refetcher.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function setUp() {
  const replies = [];
  const fetch = () => new Promise((resolve, reject) => replies.push({ resolve, reject }));
  const receiver = { onValue: vi.fn(), onError: vi.fn() };
  const refetcher = new Refetcher(fetch, receiver);
  refetcher.request();
  return { replies, receiver, refetcher };
}

test('requests made during a fetch become one further fetch', async () => {
  const { replies, receiver, refetcher } = setUp();
  for (let event = 0; event < 50; event++) refetcher.request();
  expect(replies).toHaveLength(1);
  replies[0].resolve('old');
  await vi.runAllTimersAsync();
  replies[1].resolve('new');
  await vi.runAllTimersAsync();
  expect(replies).toHaveLength(2);
  expect(receiver.onValue.mock.calls).toEqual([['old'], ['new']]);
});

test('a reply that arrives after stop is dropped', async () => {
  const { replies, receiver, refetcher } = setUp();
  refetcher.stop();
  replies[0].resolve('stale');
  await vi.runAllTimersAsync();
  expect(receiver.onValue).not.toHaveBeenCalled();
});

test('a failure is delivered, and does not end the refetching', async () => {
  const { replies, receiver, refetcher } = setUp();
  replies[0].reject(new Error('No such run.'));
  await vi.runAllTimersAsync();
  refetcher.request();
  expect(receiver.onError).toHaveBeenCalledWith('No such run.');
  expect(replies).toHaveLength(2);
});
