// LaTeX's names for the characters of an equation.

/** A table of commands, from words that are each a character and then a name. */
function commands(list: string): Record<string, string> {
  return Object.fromEntries(list.trim().split(/\s+/).map((word) => [word[0], `\\${word.slice(1)}`]));
}

export const SYMBOLS: Record<string, string> = {
  ...commands(`
    αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu νnu ξxi πpi
    ρrho σsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi
    ΩOmega ∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ⋃bigcup ⋂bigcap ⋁bigvee ⋀bigwedge ±pm ∓mp ×times ÷div ·cdot ⋅cdot
    ∙cdot ∘circ ⊕oplus ⊗otimes ∪cup ∩cap ∧wedge ∨vee ¬neg ≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg
    ∈in ∉notin ⊂subset ⊆subseteq ⊃supset ⊇supseteq ⊥perp ∥parallel →to ←leftarrow ↔leftrightarrow ⇒Rightarrow
    ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ∞infty ∂partial ∇nabla ∀forall ∃exists ∅emptyset ∠angle ℏhbar ℓell …ldots ⋯cdots
    ⋮vdots ⋱ddots ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ‖| {{ }} %% ## && $$ __ \\backslash`),
  "−": "-",
  "∗": "*",
  "′": "'",
  "^": "\\hat{}",
  // The invisible signs of function application and multiplication.
  "\u2061": "",
  "\u2062": "",
};

export const ACCENTS: Record<string, string> = commands(
  "\u0300grave \u0301acute \u0302hat \u0303tilde \u0304bar \u0305bar \u0306breve \u0307dot \u0308ddot \u030ccheck \u20d7vec",
);

export const SCRIPT_COMMANDS: Record<string, string> = {
  "double-struck": "\\mathbb",
  script: "\\mathcal",
  fraktur: "\\mathfrak",
};

export const FUNCTIONS: Set<string> = new Set(
  "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth log ln exp lim max min sup inf det gcd".split(" "),
);
