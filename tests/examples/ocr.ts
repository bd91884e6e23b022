/** Delete this line once the console blocks of the page can run here. */
export const skipsConsole = true;
