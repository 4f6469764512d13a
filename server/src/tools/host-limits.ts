/** Claude Code cuts a tool's description, and a server's instructions, after this many characters. */
export const HOST_TEXT_LIMIT = 4096;

/** The longest tool name that every API takes. */
export const PORTABLE_NAME_LIMIT = 64;
