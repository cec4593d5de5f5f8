import { Editing } from './calls/editing.js';
import { Finding } from './calls/finding.js';
import { Picturing } from './calls/picturing.js';
import { Pointing } from './calls/pointing.js';
import { Protecting } from './calls/protecting.js';
import { Reading } from './calls/reading.js';
import { Waiting } from './calls/waiting.js';
import { Scene } from './scene.js';

/** One document as Node sees it. It lives in an isolated world, out of reach of the page's scripts. */
export type Engine = Reading & Finding & Waiting & Pointing & Editing & Protecting & Picturing;

/** Starts the engine, and returns the one function through which Node calls it. */
export function start(secret: string): (method: keyof Engine, args: unknown[]) => unknown {
  const scene = new Scene(secret);
  const groups = [Reading, Finding, Waiting, Pointing, Editing, Protecting, Picturing].map((Group) => new Group(scene));
  return (method, args) => {
    const group = groups.find((each) => method in each) as Engine;
    return Reflect.apply(group[method], group, args);
  };
}
