# The C11 bounds-checking functions that insecureAPI asks for are not in glibc, and the fork server
# must use glibc's reserved names.
Checks: >
  clang-diagnostic-*, clang-analyzer-*, bugprone-*, performance-*,
  -clang-analyzer-security.insecureAPI.*, -bugprone-reserved-identifier,
  -bugprone-easily-swappable-parameters
WarningsAsErrors: "*"
