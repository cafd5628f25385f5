"""From a solver's source to obligations for Z3. docs/proof.md says which modules are trusted."""
