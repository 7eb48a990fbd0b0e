// Finds loops in almost linear time, without dominators:
//
//   search depth first; file each edge under the lowest common ancestor of its
//   ends for each node, deepest first:
//     make the edges filed under it visible
//     walk backwards from its back edges, and merge all that is met into it
//
// An edge that enters a loop from the side is filed above the loop's header, so
// the walk never leaves the header's subtree and follows each edge once.

#include "rbc/StaticProfile/FlowGraph.h"
#include "llvm/ADT/SmallVector.h"

using namespace llvm;
using namespace rbc;

namespace {

constexpr unsigned None = LoopForest::None;

/// An edge, as a link of whichever list it is in at the moment.
struct Link {
  unsigned Source, Next;
};

struct SearchNode {
  unsigned Preorder = None;
  bool OnStack = false;
  // The heads of three lists of edges.
  unsigned BackEdges = None, Filed = None, Incoming = None;
  /// The header that the node has been merged into, or the node itself.
  unsigned Leader = None;
  /// The least preorder number that an edge into the node is filed under, and
  /// the same for the other nodes of the loop it heads.
  unsigned EnteredFrom = None, BodyEnteredFrom = None;
};

class Search {
public:
  explicit Search(const FlowGraph &Graph)
      : Nodes(Graph.size()), Links(Graph.Target.size()), Graph(Graph) {}

  void run(std::vector<unsigned> &Postorder);
  void revealEdgesFiledUnder(unsigned Node);
  unsigned leader(unsigned Node);

  SmallVector<SearchNode, 32> Nodes;
  SmallVector<Link, 48> Links;

private:
  struct Frame {
    unsigned Node, NextEdge;
  };

  void push(unsigned &Head, unsigned Edge) {
    Links[Edge].Next = std::exchange(Head, Edge);
  }
  void enter(unsigned Node);
  void file(unsigned Edge, unsigned Ancestor);

  const FlowGraph &Graph;
  SmallVector<Frame, 32> Stack;
  unsigned Visited = 0;
};

} // namespace

void Search::enter(unsigned Node) {
  Nodes[Node].Preorder = Visited++;
  Nodes[Node].OnStack = true;
  Nodes[Node].Leader = Node;
  Stack.push_back({Node, Graph.FirstEdge[Node]});
}

void Search::file(unsigned Edge, unsigned Ancestor) {
  push(Nodes[Ancestor].Filed, Edge);
  unsigned &From = Nodes[Graph.Target[Edge]].EnteredFrom;
  From = std::min(From, Nodes[Ancestor].Preorder);
}

void Search::run(std::vector<unsigned> &Postorder) {
  enter(Graph.Entry);
  while (!Stack.empty()) {
    unsigned Node = Stack.back().Node;
    unsigned Edge = Stack.back().NextEdge++;
    if (Edge == Graph.FirstEdge[Node + 1]) {
      Nodes[Node].OnStack = false;
      Postorder.push_back(Node);
      Stack.pop_back();
      continue;
    }
    Links[Edge].Source = Node;
    SearchNode &To = Nodes[Graph.Target[Edge]];
    if (To.Preorder == None) {
      file(Edge, Node);
      enter(Graph.Target[Edge]);
    } else if (To.OnStack) {
      push(To.BackEdges, Edge);
    } else {
      const Frame *Below = partition_point(Stack, [&](const Frame &F) {
        return Nodes[F.Node].Preorder < To.Preorder;
      });
      file(Edge, std::prev(Below)->Node);
    }
  }
}

void Search::revealEdgesFiledUnder(unsigned Node) {
  for (unsigned Edge = Nodes[Node].Filed; Edge != None;) {
    unsigned Next = Links[Edge].Next;
    push(Nodes[leader(Graph.Target[Edge])].Incoming, Edge);
    Edge = Next;
  }
}

unsigned Search::leader(unsigned Node) {
  while (Nodes[Node].Leader != Node)
    Node = Nodes[Node].Leader = Nodes[Nodes[Node].Leader].Leader;
  return Node;
}

LoopForest::LoopForest(const FlowGraph &Graph) : Nodes(Graph.size()) {
  Search S(Graph);
  Order.reserve(Graph.size());
  S.run(Order);

  SmallVector<unsigned> Lists;
  for (unsigned Header : Order) {
    S.revealEdgesFiledUnder(Header);
    SearchNode &Head = S.Nodes[Header];
    if (Head.BackEdges == None)
      continue;
    for (Lists.push_back(Head.BackEdges); !Lists.empty();) {
      for (unsigned E = Lists.pop_back_val(); E != None; E = S.Links[E].Next) {
        unsigned Member = S.leader(S.Links[E].Source);
        if (Member == Header)
          continue;
        SearchNode &M = S.Nodes[Member];
        M.Leader = Nodes[Member].Parent = Header;
        Nodes[Header].Size += Nodes[Member].Size;
        Head.BodyEnteredFrom =
            std::min({Head.BodyEnteredFrom, M.EnteredFrom, M.BodyEnteredFrom});
        Lists.push_back(M.Incoming);
      }
    }
    Nodes[Header].IsHeader = true;
    Nodes[Header].IsIrreducible = Head.BodyEnteredFrom < Head.Preorder;
  }
  std::reverse(Order.begin(), Order.end());
  rankNodes();
}

void LoopForest::rankNodes() {
  SmallVector<unsigned, 32> NextInLoop(Nodes.size());
  unsigned NextOutside = 0;
  for (unsigned Node : Order) {
    Place &P = Nodes[Node];
    unsigned &Next = P.Parent == None ? NextOutside : NextInLoop[P.Parent];
    P.Rank = Next;
    Next += P.Size;
    NextInLoop[Node] = P.Rank + 1;
  }
}
