// A node of the tree that drivers see.
//
// Nodes are proxies: one is made when a path reaches it, makes its children
// only when they are asked for, and is gone after the request. An edge of a
// graph is a link, which holds its target's path, so the tree has no cycles.

#ifndef RBC_LIB_DATALAYER_NODE_H
#define RBC_LIB_DATALAYER_NODE_H

#include "llvm/Support/JSON.h"
#include <functional>

namespace llvm {
class Value;
} // namespace llvm

namespace rbc::data {

class Node {
public:
  enum class Shape { Leaf, Link, Record, Vector };

  using Maker = llvm::function_ref<Node()>;
  /// Is given each child's name, and a way to make it.
  using Offer = llvm::function_ref<void(llvm::StringRef, Maker)>;
  using Finder = std::function<std::optional<Node>(llvm::StringRef)>;
  using Writer = std::function<llvm::Error(const llvm::json::Value &)>;
  using Reader = std::function<llvm::Expected<llvm::json::Value>()>;

  Node(std::nullptr_t) {}
  Node(bool Flag) : Type("boolean"), Value(Flag) {}
  template <typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  Node(T Number) : Type("integer"), Value(Number) {}
  Node(double Number);
  Node(llvm::StringRef Text);
  Node(const std::string &Text) : Node(llvm::StringRef(Text)) {}
  Node(const char *Text) : Node(llvm::StringRef(Text)) {}
  template <typename T>
  Node(const std::optional<T> &Maybe)
      : Node(Maybe ? Node(*Maybe) : Node(nullptr)) {}

  static Node link(const std::string &Path);
  /// \p Find spares a large record the search through its children.
  static Node record(llvm::StringRef Type, std::function<void(Offer)> Expand,
                     Finder Find = nullptr);
  static Node vector(size_t Size, std::function<Node(size_t)> Make);
  /// A leaf that is slow to read, so it is left out of its parents' exports.
  static Node onRequest(llvm::StringRef Type, Reader Read);
  /// \p Document must outlive the node.
  static Node of(const llvm::json::Value &Document);

  Node writtenBy(Writer Function) && {
    Write = std::move(Function);
    return std::move(*this);
  }
  /// Ties the node's id to \p To, for as long as that exists.
  Node anchored(llvm::Value &To) && {
    Anchor = &To;
    return std::move(*this);
  }

  bool isContainer() const { return Form >= Shape::Record; }
  llvm::StringRef target() const { return *Value.getAsString(); }
  void forEachChild(Offer Visit) const {
    if (Expand)
      Expand(Visit);
  }
  std::optional<Node> child(llvm::StringRef Name) const;

  Shape Form = Shape::Leaf;
  llvm::StringRef Type = "null";
  llvm::json::Value Value = nullptr;
  Reader Read;
  Writer Write;
  llvm::Value *Anchor = nullptr;

private:
  std::function<void(Offer)> Expand;
  Finder Find;
};

/// A symbol as one step of a path. What a path cannot hold becomes `%XX`.
std::string escapeName(llvm::StringRef Symbol);
std::string unescapeName(llvm::StringRef Step);

} // namespace rbc::data

#endif
