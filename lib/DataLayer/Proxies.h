// Maps the compiler's structures to nodes. docs/drivers.md lists the paths.

#ifndef RBC_LIB_DATALAYER_PROXIES_H
#define RBC_LIB_DATALAYER_PROXIES_H

#include "CompilerState.h"

namespace rbc::data {

/// The root's children that show the module.
void addProgram(CompilerState &S, Node::Offer Add);
/// Those that show the pause, the plan, the pipeline and the machine.
void addCompiler(CompilerState &S, Node::Offer Add);

Node loopsNode(CompilerState &S, llvm::Function &F);
Node regionsNode(CompilerState &S, llvm::Function &F);
Node graphNode(const llvm::Module &M);
Node pauseNode(CompilerState &S);

/// A leaf that shows \p Value, and passes what is written to \p Set.
Node choiceNode(const ChoiceValue &Value,
                std::function<llvm::Error(ChoiceValue)> Set);
/// `FILE:LINE`, or null.
Node locationNode(const llvm::DebugLoc &Location);

/// Links to functions, blocks or instructions.
template <typename RangeT> Node linksTo(CompilerState &S, RangeT &&Targets) {
  auto Values = llvm::to_vector_of<const llvm::Value *, 0>(Targets);
  return Node::vector(Values.size(), [&S, Values](size_t Index) {
    return Node::link(S.pathOf(*Values[Index]));
  });
}

/// What \p Print writes to the stream that it is given.
template <typename PrintT> std::string printed(PrintT Print) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  Print(OS);
  return Text;
}

} // namespace rbc::data

#endif
