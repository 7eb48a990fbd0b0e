#include "rbc/Plan/Names.h"
#include "llvm/Support/JSON.h"
#include <filesystem>

using namespace llvm;

std::string rbc::portableName(StringRef Name) {
  return json::isUTF8(Name) ? Name.str() : json::fixUTF8(Name);
}

std::string rbc::portablePath(StringRef Path) {
  std::filesystem::path Result = Path.str();
  if (std::error_code Ignored; Result.is_absolute())
    Result = Result.lexically_relative(std::filesystem::current_path(Ignored));
  return portableName(Result.lexically_normal().string());
}
