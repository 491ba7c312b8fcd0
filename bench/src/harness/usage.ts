// What processes use, as Linux counts it.
import { readFileSync } from 'node:fs';
import type { Child } from '../../../test/support/processes.js';

const TICK_MS = 10;

const read = (pid: number, file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');

function cpuOfTree(pid: number): number {
  const stat = read(pid, 'stat');
  // User and system time: its own, and that of the children that have ended.
  const ticks = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .slice(11, 15)
    .map(Number);
  const children = read(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number);
  return sum(ticks) * TICK_MS + sum(children.map(cpuOfTree));
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Milliseconds of CPU so far, with all threads and child processes. */
export function cpuMs(child: Child): number {
  try {
    return cpuOfTree(child.process.pid!);
  } catch (error) {
    // One of its children ended while it was being counted.
    if (child.isRunning) return cpuMs(child);
    throw error;
  }
}

export function memoryMb(child: Child, which: 'now' | 'peak'): number {
  const field = which === 'peak' ? 'VmHWM' : 'VmRSS';
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(read(child.process.pid!, 'status'))?.[1]) / 1024;
}

export interface Cost<T> {
  value: T;
  wallMs: number;
  cpuMs: number;
  /** In the order of the processes. */
  cpuByProcess: number[];
}

export async function costOf<T>(processes: Child[], action: () => Promise<T>): Promise<Cost<T>> {
  const [before, began] = [processes.map(cpuMs), performance.now()];
  const value = await action();
  const wallMs = performance.now() - began;
  const cpuByProcess = processes.map((child, index) => cpuMs(child) - before[index]!);
  return { value, wallMs, cpuMs: sum(cpuByProcess), cpuByProcess };
}
