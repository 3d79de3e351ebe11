import { chunksOf } from '../io/input/source.js';

/** The name and the data of each event in a response from a quantframe server. `onBytes` hears of comments too. */
export async function* eventsOf(response: Response, onBytes: () => void): AsyncGenerator<[name: string, data: string]> {
  let name = '';
  let rest = '';
  for await (const value of chunksOf(
    (response.body as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream()),
  )) {
    const lines = value.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    for (const line of lines) {
      if (line.startsWith('event: ')) name = line.slice(7);
      if (line.startsWith('data: ')) yield [name, line.slice(6)];
    }
    onBytes();
  }
}
