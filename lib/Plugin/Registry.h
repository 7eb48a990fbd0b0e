// Gives passes the names that `opt -passes=` knows them by.

#ifndef RBC_LIB_PLUGIN_REGISTRY_H
#define RBC_LIB_PLUGIN_REGISTRY_H

#include "rbc/Options/Options.h"
#include "llvm/Passes/PassBuilder.h"

namespace rbc {

/// The options for the passes that are being made: those of the process, or
/// those of the `rbc<...>` pass whose pipeline is being built or run.
class ActiveOptions {
public:
  explicit ActiveOptions(const Options &Given)
      : Stack(std::make_shared<std::vector<Options>>(1, Given)) {}

  const Options &operator*() const { return Stack->back(); }
  const Options *operator->() const { return &Stack->back(); }
  void enter(const Options &Inner) const { Stack->push_back(Inner); }
  void leave() const { Stack->pop_back(); }

private:
  std::shared_ptr<std::vector<Options>> Stack;
};

/// Calls \p Add with the pass manager wherever a pipeline names \p Name.
template <typename ManagerT, typename AddT>
void registerPass(llvm::PassBuilder &PB, llvm::StringLiteral Name, AddT Add) {
  PB.registerPipelineParsingCallback(
      [Name, Add](llvm::StringRef Text, ManagerT &PM,
                  llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
        if (Text != Name)
          return false;
        Add(PM);
        return true;
      });
}

/// The same for `Name` and `Name<PARAMETERS>`. \p Add takes the pass manager
/// and the parameters, and returns an llvm::Error.
template <typename ManagerT, typename AddT>
void registerPassWithParameters(llvm::PassBuilder &PB, llvm::StringLiteral Name,
                                AddT Add) {
  PB.registerPipelineParsingCallback(
      [Name, Add](llvm::StringRef Text, ManagerT &PM,
                  llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
        if (!llvm::PassBuilder::checkParametrizedPassName(Text, Name))
          return false;
        llvm::StringRef Parameters = Text.drop_front(Name.size());
        Parameters.consume_front("<");
        Parameters.consume_back(">");
        // A parsing callback cannot return an error; this is how LLVM's own
        // tools end on a usage error, with one line and no stack dump.
        if (llvm::Error E = Add(PM, Parameters))
          llvm::reportFatalUsageError(Name + ": " + toString(std::move(E)));
        return true;
      });
}

void registerScevLitePasses(llvm::PassBuilder &PB, const ActiveOptions &Opts);
void registerStaticProfilePasses(llvm::PassBuilder &PB,
                                 const ActiveOptions &Opts);
void registerFrequentPathLICMPasses(llvm::PassBuilder &PB,
                                    const ActiveOptions &Opts);
void registerMachinePasses(llvm::PassBuilder &PB, const ActiveOptions &Opts);

} // namespace rbc

#endif
