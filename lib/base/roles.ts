// How the host starts the program as a sandbox child. Every start loads this, so it imports nothing.

/** The first argument of a sandbox child. */
export const SANDBOX_ARGUMENT = "--sandbox-child";

/** The variable in which a sandbox child gets its `Launch`, as JSON. */
export const LAUNCH_VARIABLE = "TOOLBOX_SANDBOX";
