% The examples of Pop, Cohen, Jouvelot and Silber (CPC 2006), with their answers.

assign(s, 7).

example(constProp, assign(b, a + s), assign(b, a + 7)).
example(removeMixers, assign(a, lphi(l1, 1, a + 2 * a)), assign(a, unknown)).
example(removeMixers, assign(a, lphi(l1, 1, a + 2)), assign(a, lphi(l1, 1, a + 2))).
example(meetOverAllPaths, assign(x, cphi(c, a, b)), assign(x, meet(a, b))).
example(fromSSAtoMCR, assign(a, lphi(l1, 2, a + 2)), assign(a, mcr(l1, 2, 2))).
example(fromSSAtoMCR, assign(a, lphi(l1, 3, a + mcr(l1, 4, 5))),
        assign(a, mcr(l1, 3, mcr(l1, 4, 5)))).
example(fromSSAtoMCR, assign(a, lphi(l1, 3, a + a)), assign(a, unknown)).
example(fromSSAtoLambda, assign(a, lphi(l1, 2, a + 2)),
        assign(a, 2 + 2 * lambda(l1, binom(l1, 1)))).
example(fromSSAtoLambda, assign(a, lphi(l1, 3, a + Step)),
        assign(a, 3 + (4 * lambda(l1, binom(l1, 1)) + 5 * lambda(l1, binom(l1, 2))))) :-
    member(Step, [4 + 5 * lambda(l1, binom(l1, 1)), mcr(l1, 4, 5)]).

checkExamples :-
    forall(example(Rule, Given, Answer),
           (findall(Got, call(Rule, Given, Got), All), assertion(All == [Answer]))).
