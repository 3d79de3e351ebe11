import { Fragment } from 'preact';
import type { FunctionHelp } from './types';

/** An open call, and the argument being written: its position, or its name if it was given one. */
export interface OpenCall {
  readonly name: string;
  argument: number | string;
}

/** The brackets that are still open at the end of `text`, outermost first. One that is no call's has no name. */
export function openBrackets(text: string): OpenCall[] {
  const calls: OpenCall[] = [];
  for (const [token, called, named] of text.matchAll(
    /'[^']*'?|"[^"]*"?|`[^`]*`?|(\w*)\s*[([]|(\w+)\s*=(?!=)|\w+|\S/g,
  )) {
    const call = calls.at(-1);
    if (called !== undefined) calls.push({ name: called.toUpperCase(), argument: 0 });
    else if (token === ')' || token === ']') calls.pop();
    else if (call && named) call.argument = named;
    else if (call && token === ',') call.argument = Number(call.argument) + 1;
  }
  return calls;
}

/** The innermost call that is still open at the end of `text`. */
export function openCall(text: string): OpenCall | undefined {
  return openBrackets(text).findLast(({ name }) => name !== '');
}

/** A function's signature, with the argument being written in bold. */
export function Signature({ help, call }: { help: FunctionHelp; call: OpenCall }) {
  const parameters = help.signature.slice(help.name.length + 1, -1).split(', ');
  const parts = parameters.map((parameter, i) => (
    <Fragment key={parameter}>
      {i > 0 && ', '}
      {call.argument === i || call.argument === parameter.split(' ')[0] ? <b>{parameter}</b> : parameter}
    </Fragment>
  ));
  return (
    <code class="signature">
      {help.name}({parts})
    </code>
  );
}
