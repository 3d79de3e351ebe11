import { useEffect, useState } from 'preact/hooks';

/** The answer to the latest question, which is asked again when `inputs` change. Until it comes, the last one stays. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: readonly unknown[]): { answer?: T; busy: boolean } {
  const [last, setLast] = useState<{ answer: T; inputs: readonly unknown[] }>();
  useEffect(() => {
    let wanted = true;
    ask().then((answer) => wanted && setLast({ answer, inputs }));
    return () => (wanted = false);
  }, inputs);
  return { answer: last?.answer, busy: inputs.some((input, i) => input !== last?.inputs[i]) };
}
