// Lets the manager steer and time the tiered back end, function by function.

#ifndef RBC_CODEGEN_BACKENDCONTROLLER_H
#define RBC_CODEGEN_BACKENDCONTROLLER_H

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace rbc {

class BackEndController {
public:
  virtual ~BackEndController() = default;

  /// Whether it may change tiers, so that all of them must be built.
  virtual bool steers() const = 0;
  /// May reorder the functions of \p M, which are then generated in order.
  virtual void start(llvm::Module &M) = 0;
  /// May change the tier of \p F, and which of its blocks FastISel gets.
  virtual void willGenerate(llvm::Function &F) = 0;
  virtual void didGenerate(llvm::Function &F, double Seconds) = 0;
  virtual void finish(llvm::Module &M) = 0;
};

} // namespace rbc

#endif
