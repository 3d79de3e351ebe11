import { FunctionDeclaration } from 'assemblyscript';
import binaryen from 'assemblyscript/binaryen';

/** A compiled program's binary with only the functions that some files or folders of assembly/ export, and what they call. */
export function keepingExportsOf(binary, program, entries) {
  const wanted = program.sources
    .filter(({ normalizedPath }) => entries.some((entry) => normalizedPath.startsWith(`assembly/${entry}`)))
    .flatMap(({ statements }) => statements)
    .filter((statement) => statement instanceof FunctionDeclaration)
    .map(({ name }) => name.text);
  const module = binaryen.readBinary(binary);
  module.setFeatures(binaryen.Features.All);
  for (const { name, kind } of WebAssembly.Module.exports(new WebAssembly.Module(binary))) {
    if (kind === 'function' && !wanted.includes(name)) module.removeExport(name);
  }
  module.runPasses(['remove-unused-module-elements']);
  return module.emitBinary();
}
