import { FunctionDeclaration } from 'assemblyscript';
import binaryen from 'assemblyscript/binaryen';

/** The names of the functions in those sources of a compiled program whose paths pass a test. */
export const functionsIn = (program, isWanted) =>
  program.sources
    .filter(({ normalizedPath }) => isWanted(normalizedPath))
    .flatMap(({ statements }) => statements)
    .filter((statement) => statement instanceof FunctionDeclaration)
    .map(({ name }) => name.text);

/**
 * A binary with only some of its exported functions, and what they call. The others remain as names that trap, so a
 * kernel has the same place in the function table in every subset.
 */
export function subsetOf(binary, wanted) {
  const module = binaryen.readBinary(binary);
  module.setFeatures(binaryen.Features.All);
  module.addFunction('absent', binaryen.none, binaryen.none, [], module.unreachable());
  const exports = Array.from({ length: module.getNumExports() }, (_, i) =>
    binaryen.getExportInfo(module.getExportByIndex(i)),
  );
  for (const { name, kind, value } of exports) {
    if (kind !== binaryen.ExternalFunction) continue;
    module.removeExport(name);
    module.addFunctionExport(wanted.includes(name) ? value : 'absent', name);
  }
  // A kernel that hands itself to a driver is also in the binary's own table, which would keep it.
  const namesOf = (kernel) => exports.filter(({ value }) => value === kernel).map(({ name }) => name);
  const isDropped = (kernel) => namesOf(kernel).length > 0 && !namesOf(kernel).some((name) => wanted.includes(name));
  const { name, table, offset, data } = binaryen.getElementSegmentInfo(module.getElementSegmentByIndex(0));
  const kept = data.map((kernel) => (isDropped(kernel) ? 'absent' : kernel));
  module.removeElementSegment(name);
  module.addActiveElementSegment(table, name, kept, offset);
  module.runPasses(['remove-unused-module-elements']);
  return module.emitBinary();
}
