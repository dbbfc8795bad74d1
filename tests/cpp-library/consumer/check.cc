// Runs the test that the argument names.

#include "check.h"

#include <fstream>
#include <iostream>
#include <map>

namespace {

std::map<std::string, void (*)()>& getTests() {
  static std::map<std::string, void (*)()> tests;
  return tests;
}

int exitStatus = 0;

}  // namespace

bool registerTest(const char* name, void (*run)()) { return getTests().emplace(name, run).second; }

void check(bool condition, std::string_view detail, std::source_location location) {
  if (condition) return;
  std::cerr << location.file_name() << ':' << location.line() << ": check failed: " << detail
            << '\n';
  exitStatus = 1;
}

std::string readFile(const std::string& path) {
  std::ifstream stream(path, std::ios::binary);
  check(stream.is_open(), path);
  return {std::istreambuf_iterator<char>(stream), {}};
}

int main(int argumentCount, char** arguments) {
  if (argumentCount != 2) return 2;
  try {
    getTests().at(arguments[1])();
  } catch (const std::bad_expected_access<tensorproto::Error>& failure) {
    check(false, formatError(failure.error()));
  }
  return exitStatus;
}
