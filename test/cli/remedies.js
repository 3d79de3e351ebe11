/** A flag as a message prints it, with its value in the shell's quotes if it needs them. */
const FLAG = /--no-[a-z]+|--[a-z-]+ (?:'(?:[^']|'\\'')*'|[\w,.-]*[\w-])/g;

/** The remedies of a message of the command line, each as it is to be pasted into a shell. */
export const remediesIn = (message) => message.match(FLAG) ?? [];
