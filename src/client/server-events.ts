/** The name and the data of each event in a response from a quantframe server. `onBytes` hears of comments too. */
export async function* eventsOf(response: Response, onBytes: () => void): AsyncGenerator<[name: string, data: string]> {
  const reader = (response.body as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream()).getReader();
  let name = '';
  for (let rest = ''; ; onBytes()) {
    const { done, value } = await reader.read();
    if (done) return;
    const lines = value.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    for (const line of lines) {
      if (line.startsWith('event: ')) name = line.slice(7);
      if (line.startsWith('data: ')) yield [name, line.slice(6)];
    }
  }
}
