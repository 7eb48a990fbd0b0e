#include "rbc/Options/HostArguments.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

static std::vector<std::string> readArguments() {
  auto File = MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  if (!File)
    return {};
  SmallVector<const char *> Words;
  for (StringRef Word : split((*File)->getBuffer(), '\0'))
    Words.push_back(Word.empty() ? "" : Word.data());
  BumpPtrAllocator Memory;
  consumeError(cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(Words));
  return {Words.begin(), Words.end()};
}

ArrayRef<std::string> rbc::hostArguments() {
  static const std::vector<std::string> Arguments = readArguments();
  return Arguments;
}
