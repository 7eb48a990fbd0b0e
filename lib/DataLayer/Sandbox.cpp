#include "Sandbox.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace llvm;
using namespace rbc::data;

namespace {

struct KeepsFirstError : DiagnosticHandler {
  explicit KeepsFirstError(std::string &Text) : Text(Text) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() != DS_Error)
      return false;
    if (Text.empty()) {
      raw_string_ostream OS(Text);
      DiagnosticPrinterRawOStream Printer(OS);
      Info.print(Printer);
    }
    return true;
  }

  std::string &Text;
};

} // namespace

Sandbox::Sandbox() {
  CrashRecoveryContext::Enable();
  remove_fatal_error_handler();
  install_fatal_error_handler(
      [](void *Text, const char *Reason, bool) {
        *static_cast<std::string *>(Text) = Reason;
        if (CrashRecoveryContext *Work = CrashRecoveryContext::GetCurrent())
          Work->HandleExit(1);
        errs() << "rbc: error: " << Reason << '\n';
      },
      &Reported);
}

Sandbox::~Sandbox() {
  remove_fatal_error_handler();
  CrashRecoveryContext::Disable();
}

void Sandbox::watch(LLVMContext &Context) {
  Context.setDiagnosticHandler(std::make_unique<KeepsFirstError>(Reported));
}

Error Sandbox::run(function_ref<Error()> Work) {
  // A client that is paused inside other work may ask for more.
  std::string Outer = std::exchange(Reported, "");
  const void *Stack = SavePrettyStackState();
  std::optional<Error> Result;
  Crashed = !CrashRecoveryContext().RunSafely([&] { Result.emplace(Work()); });
  RestorePrettyStackState(Stack);
  std::string Text = std::exchange(Reported, std::move(Outer));
  if (Result && (*Result || Text.empty()))
    return std::move(*Result);
  return createStringError(Text.empty() ? "LLVM crashed"
                                        : StringRef(Text).split('\n').first);
}
