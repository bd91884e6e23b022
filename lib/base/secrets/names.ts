// Which names stand for a credential, and which values under such a name are one.

/** A `sure` name always holds a credential. A `maybe` name does only if its value looks generated. */
export type Certainty = "sure" | "maybe";

// The patterns read a name in snake case.
const SURE_NAMES = [
  /(password|passwd|passphrase|passcode|secret|token|apikey|authkey|secretkey|accesskey|privatekey|privkey)$/,
  /(^|_)(pwd|pw|psk|credentials?|creds|authorization|cookie|requirepass|masterauth|sshpass|dbpass|storepass|keypass)$/,
  /(^|_)(db|database|pg|mysql|redis|mongo|rabbitmq|smtp|e?mail|ftp|ldap|admin|root|user|default|auth|key|store)_pass$/,
  /(^|_)(api|access|secret|private|signing|encryption|master|licen[cs]e|account|auth|hmac|jwt|session|subscription)_key$/,
  /(^|_)(secret_key_base|key_data|password_confirm(ation)?|basic_auth)$/,
];
const MAYBE_NAMES = /(^|_)(pass|auth|salt|pepper|pat|sig|hmac)$|_keys?$|(password|secret|token)s$/;
// Names that are not credentials: a cursor, a switch, the name of a secret, and the keys of data structures.
const OTHER_NAMES = [
  /(^|_)(page|next|prev|previous|continuation|pagination|cursor|sync|resume|idempotency|cancellation)_token$/,
  /(^|_)(bos|eos|pad|unk|sep|cls|mask|stop|start|end)_token$/,
  /^(reset|forgot|change)_password$|^(has|is|use|uses|needs?|requires?|show|hide|allow|enable|existing)_|(^|_)(existing|pull)_secrets?$/,
  /(^|_)(idempotency|idempotence|dedupe?|deduplication|cache|lock|primary|foreign|unique|sort|partition)_keys?$/,
  /(^|_)(hash|range|row|shard|routing|group|object|s3|file|storage|public|pub|publishable|host|site|gpg)_keys?$/,
  /(^|_)(job|parent|queue|message|event|request|trace|flag|project|issue|entity|lookup|translation|repeat)_keys?$/,
];
// What may follow the word for a credential without changing its meaning, as in DB_PASSWORD_PROD.
const VARIANT = /(_?\d{1,3}|_(prod|production|staging|dev|test|live|old|new|value|plain|b64|base64))$/;
const MAX_NAME_LENGTH = 100;
const CREDENTIAL_HINT = /pass|pw|psk|secret|token|key|cred|auth|cookie|salt|pepper|pat|sig|hmac/i;

const NO_CREDENTIAL = [
  // A state, a switch or a type.
  /^(true|false|yes|no|on|off|null|nil|none|undefined|empty|set|unset|ok|n\/a|missing|incorrect|invalid|valid|expired|revoked)$/i,
  /^(required|optional|enabled|disabled|include|omit|same-origin|inherit|read|write|string|str|text|bearer|basic)$/i,
  // A package's version, or a punctuation mark that a parser calls a token.
  /^[\^~]\d+\.\d+|^[!-/:-@[-`{-~]{1,3}$/,
  // Masked already, or a blank to fill in.
  /^(\*\ufdd0\*|[*•.…?_-]+|x{3,}|\[(redacted|filtered|masked|hidden|object object)\]|redacted|<[\w -]+>|%s|%\(\w+\)s)$/i,
  // A reference to a variable, in a shell or a template.
  /^(\$[A-Z_][A-Z\d_]*|\$[a-z]+([A-Z][a-z]+|_[a-z\d]+)*|\$\d{1,2}|%\w+%|\{\w*\}|[$#]\{[\w.]+(:?[?-]|:?\?.*)?\}|\$\(.*|\$?\{\{.*|<%.*|\{%.*)$/s,
  /\$\{[\w.]+\}|\{\{ ?[\w.]+ ?\}\}|^\{[\w.]+\}\W|\W\{[\w.]+\}$/,
  /^(var|local|data|module|env|process\.env|secrets|self|this|config|settings)\.[\w.[\]"'-]+$/,
  // The location of a secret. The password inside a URL has its own rule.
  /^[\w./~-]+\.(pem|key|json|txt)$/,
  /^(~|\.{1,2})?(\/[a-z._][\w.-]*){2,}\/?$|^\.{1,2}\/[\w./-]+$|^\/[a-z]*$|^(https?|file|op|vault):\/\/|^arn:aws/,
];
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const MIN_GENERATED_LENGTH = 8;
// Shorter numbers are counts and exit codes.
const MIN_NUMERIC_LENGTH = 4;

/** Whether a name contains a word for a secret. This broad test is for toolbox's own config and arguments. */
export function isSecretName(name: string): boolean {
  return /pass|pwd|secret|token|authorization|credential|cookie|api[-_]?key/i.test(name);
}

/** How certain it is that a name in the user's data means a credential, judged by the end of the name. */
export function certaintyOf(name: string): Certainty | undefined {
  if (name.length > MAX_NAME_LENGTH || !CREDENTIAL_HINT.test(name)) return undefined;
  const words = name.replace(/([a-z\d])([A-Z])/g, "$1_$2").toLowerCase().match(/[a-z\d]+/g)!.join("_");
  const stem = words.replace(VARIANT, "");
  if (OTHER_NAMES.some((other) => other.test(stem))) return undefined;
  if (SURE_NAMES.some((sure) => sure.test(stem)) || /^[A-Z\d_]+_PASS$/.test(name)) return "sure";
  return MAYBE_NAMES.test(stem) ? "maybe" : undefined;
}

/** Whether a value under this name is a credential, and not a state, a reference or a blank. */
export function isCredential(name: string, value: string): boolean {
  const certainty = certaintyOf(name);
  if (!certainty || !isLiteral(value)) return false;
  if (/^-?[\d.]+$/.test(value)) return value.length >= MIN_NUMERIC_LENGTH && /pass|pw|secret|api.?key/i.test(name);
  if (certainty === "sure") return true;
  // A bare "pass" is a password beside "user", and a step in a compiler's log.
  if (/^pass$/i.test(name)) return /\d/.test(value) && /[a-z]/i.test(value) || looksGenerated(value);
  return looksGenerated(value) && !UUID.test(value) && !/\.[a-z]{2,4}$|:.*:/.test(value);
}

/** Whether a value is literal text, and not a state, a reference or a blank. */
export function isLiteral(value: string): boolean {
  const trimmed = value.trim();
  return trimmed !== "" && !NO_CREDENTIAL.some((pattern) => pattern.test(trimmed));
}

/** Whether a text looks like a key or a chosen password, and not like words or an identifier. */
export function looksGenerated(text: string): boolean {
  if (text.length < MIN_GENERATED_LENGTH || /\s/.test(text) || !/[a-z]/i.test(text)) return false;
  if (/\d/.test(text)) return !/^[a-z_.:/-]*(oauth2|base64|sha\d+|utf-?8|v\d|s3|x509|md5)[a-z_.:/-]*$/i.test(text);
  // Camel case has one capital for each word. Random letters change to a capital about every fourth letter.
  const capitals = text.match(/[a-z][A-Z]/g)?.length ?? 0;
  return capitals >= 4 && capitals * 5 >= text.length;
}
