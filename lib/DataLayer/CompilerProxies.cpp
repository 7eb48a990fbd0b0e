// The compiler itself: the pause, the plan, the pipeline and the machine.

#include "Proxies.h"
#include "rbc/Options/Levels.h"
#include "rbc/Steering/SafePasses.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace rbc;
using namespace rbc::data;
using Offer = Node::Offer;

static Node leafOf(const ChoiceValue &Value) {
  return std::visit([](const auto &Held) { return Node(Held); }, Value);
}

Node data::choiceNode(const ChoiceValue &Value,
                      std::function<Error(ChoiceValue)> Set) {
  return leafOf(Value).writtenBy([Set](const json::Value &Written) {
    if (std::optional<ChoiceValue> Wanted = choiceValueFromJSON(Written))
      return Set(std::move(*Wanted));
    return createStringError(
        "expected true, false, a whole number or a string");
  });
}

static Node whereNode(CompilerState &S, const DecisionPoint &P) {
  std::optional<std::string> Path;
  if (P.Where)
    Path =
        S.locate(isa<BasicBlock>(P.Where) ? "loop" : "instruction", *P.Where);
  return Path ? Node::link(*Path) : nullptr;
}

Node data::pauseNode(CompilerState &S) {
  const DecisionPoint *P = S.Pause;
  return Node::record("pause", [&S, P](Offer Add) {
    Add("paused", [&] { return P != nullptr; });
    if (!P)
      return;
    Add("point", [&] { return pointName(P->At); });
    Add("function", [&] { return P->F ? Node(S.nameOf(*P->F)) : nullptr; });
    Add("subject", [&] { return P->Subject; });
    Add("occurrence", [&] { return P->Occurrence; });
    Add("where", [&] { return whereNode(S, *P); });
    Add("facts", [&] {
      return Node::record("map", [P](Offer Add) {
        for (const auto &Fact : P->Facts)
          Add(Fact.first, [&] { return Fact.second; });
      });
    });
    Add("choices", [&] {
      return Node::record("map", [P](Offer Add) {
        for (Choice &C : P->Choices)
          Add(C.Name, [&] {
            return choiceNode(C.Value, [&C](ChoiceValue Wanted) {
              return C.set(std::move(Wanted));
            });
          });
      });
    });
  });
}

template <typename T> static Node leavesOf(T Items) {
  return Node::vector(Items.size(),
                      [Items](size_t Index) { return Node(Items[Index]); });
}

static Node levelNode(size_t Number) {
  return Node::record("level", [&Info = levelInfo(Level(Number))](Offer Add) {
    Add("name", [&] { return Info.Name; });
    Add("passes", [&] { return Info.Passes; });
  });
}

static Node traceNode(ArrayRef<Trace::Step> Steps) {
  return Node::vector(Steps.size(), [Steps](size_t Index) {
    return Node::record("step", [&Step = Steps[Index]](Offer Add) {
      Add("pass", [&] { return Step.Pass; });
      Add("function", [&] { return Step.Function; });
      Add("skipped", [&] { return Step.Skipped; });
    });
  });
}

static Node pipelineNode(CompilerState &S) {
  return Node::record("pipeline", [&S](Offer Add) {
    Add("levels", [&] { return Node::vector(NumLevels, levelNode); });
    Add("orderable", [&] { return leavesOf(orderablePasses()); });
    Add("history", [&] { return leavesOf(ArrayRef(S.History)); });
    Add("trace", [&] { return traceNode(S.Passes.Steps); });
  });
}

static void addDescription(const machine::Description &D, Offer Add) {
  Add("issue_width", [&] { return D.IssueWidth; });
  Add("integer_registers", [&] { return D.IntegerRegisters; });
  Add("float_registers", [&] { return D.FloatRegisters; });
  Add("mispredict_penalty", [&] { return D.MispredictPenalty; });
  Add("instruction_cache_size", [&] { return D.InstructionCache.Size; });
  Add("data_cache_size", [&] { return D.DataCache.Size; });
  Add("units", [&] {
    return Node::record("map", [&D](Offer Add) {
      for (const machine::Unit &U : D.Units)
        Add(escapeName(U.Name), [&] { return U.Count; });
    });
  });
  Add("latencies", [&] {
    return Node::record("map", [&D](Offer Add) {
      for (unsigned Class = 0; Class < machine::NumOpClasses; ++Class)
        Add(nameOf(machine::OpClass(Class)),
            [&] { return D.Operations[Class].Latency; });
    });
  });
}

static Node machineNode(CompilerState &S) {
  if (!S.Machine)
    S.Machine = cantFail(machine::Description::load(machine::DefaultMachine));
  return Node::record("machine", [&S](Offer Add) {
    if (S.M) {
      Add("triple", [&] { return S.M->getTargetTriple().str(); });
      Add("data_layout", [&] { return S.M->getDataLayoutStr(); });
    }
    Add("description", [&] {
      return choiceNode(S.Machine->Name, [&S](ChoiceValue Wanted) {
        if (auto *Name = std::get_if<std::string>(&Wanted))
          return machine::Description::load(*Name).moveInto(S.Machine);
        return createStringError("expected a machine's name or file");
      });
    });
    addDescription(*S.Machine, Add);
  });
}

void data::addCompiler(CompilerState &S, Offer Add) {
  Add("pause", [&] { return pauseNode(S); });
  Add("plan", [&] { return Node::of(S.plan()); });
  Add("pipeline", [&] { return pipelineNode(S); });
  Add("machine", [&] { return machineNode(S); });
}
