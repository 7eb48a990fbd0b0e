#include "Serve.h"
#include "rbc/DataLayer/Serve.h"
#include "rbc/Plugin/Plugin.h"

using namespace llvm;
using namespace rbc;

namespace {

class OwnToolchain : public Toolchain {
public:
  OwnToolchain(const Options &Opts, OutputKind (*KindOf)(StringRef))
      : Opts(Opts), KindOf(KindOf) {}

  Expected<std::unique_ptr<Module>> read(StringRef Path,
                                         LLVMContext &Context) override {
    return readModule(Path, Context);
  }
  Expected<std::unique_ptr<TargetMachine>> target(Module &M) override {
    return createTargetMachine(M);
  }
  void addPasses(PassBuilder &PB, const SteeringConfig &Config) override {
    registerPasses(PB, Activation::ByName, Opts, Config);
  }
  Error write(Module &M, StringRef Path) override {
    Expected<std::unique_ptr<TargetMachine>> TM = target(M);
    return TM ? writeModule(M, **TM, KindOf(Path), Path) : TM.takeError();
  }

private:
  const Options &Opts;
  OutputKind (*KindOf)(StringRef);
};

} // namespace

Error rbc::serveFiles(ArrayRef<std::string> Inputs, const Options &Opts,
                      OutputKind (*KindOf)(StringRef)) {
  if (Inputs.size() > 1)
    return createStringError("-serve opens one module at a time");
  OwnToolchain Tools(Opts, KindOf);
  return serve(Tools, Opts, Inputs.empty() ? "" : Inputs.front());
}
