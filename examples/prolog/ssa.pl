% Rules for prototyping analyses on the facts of print<scev-lite-prolog>.
%
%   opt-22 -load-pass-plugin=libRBC.so -passes='print<scev-lite-prolog>' \
%       -disable-output f.ll 2> facts.pl
%   swipl -g printChains -t halt examples/prolog/ssa.pl facts.pl
%
% Give it one function at a time. Integers here are unbounded: nothing wraps.

:- dynamic assign/2.
:- multifile assign/2.

%% Rewrites of one assignment. Each leaves alone what it does not match.

% Replaces the operands that are known to be integers.
constProp(assign(X, Old), assign(X, New)) :-
    Old =.. [Op, A, B],
    memberchk(Op, [+, -, *]),
    !,
    maplist(constantOrSelf, [A, B], Operands),
    New =.. [Op | Operands].
constProp(Other, Other).

constantOrSelf(Name, Value) :- assign(Name, Value), integer(Value), !.
constantOrSelf(Name, Name).

% A mixer feeds its own step.
removeMixers(assign(X, lphi(_, _, X + Step)), assign(X, unknown)) :-
    sub_term(Part, Step),
    Part == X,
    !.
removeMixers(Other, Other).

meetOverAllPaths(assign(X, cphi(_, A, B)), assign(X, meet(A, B))) :- !.
meetOverAllPaths(Other, Other).

fromSSAtoMCR(Old, New) :-
    removeMixers(Old, Clean),
    (   Clean = assign(X, lphi(Loop, Init, X + Step))
    ->  New = assign(X, mcr(Loop, Init, Step))
    ;   New = Clean
    ).

fromSSAtoLambda(Old, New) :-
    fromSSAtoMCR(Old, Chain),
    (   Chain = assign(X, mcr(Loop, Init, Step))
    ->  summed(Loop, Step, Sum),
        New = assign(X, Init + Sum)
    ;   New = Chain
    ).

% Summing C(l, k) over the iterations before l gives C(l, k + 1).
summed(Loop, A + B, SumA + SumB) :-
    !,
    summed(Loop, A, SumA),
    summed(Loop, B, SumB).
summed(Loop, mcr(Loop, Init, Step), Sum) :-
    !,
    summed(Loop, Step, Growth),
    summed(Loop, Init + Growth, Sum).
summed(Loop, C * lambda(Loop, binom(Loop, K)), C * lambda(Loop, binom(Loop, K1))) :-
    !,
    K1 is K + 1.
summed(Loop, C, C * lambda(Loop, binom(Loop, 1))).

%% The analysis of a whole function.

% chain(+Name, -Value): an integer, a term over arguments, an mcr, or unknown.
chain(Name, Value) :- value(Name, [], Value).

% Open lists the values whose definitions are being followed.
value(X, Open, unknown) :- memberchk(X, Open), !.
value(X, Open, Value) :-
    assign(X, lphi(Loop, Init, Next)),
    !,
    include([Name]>>assign(Name, lphi(_, _, _)), [X | Open], OpenPhis),
    value(Init, OpenPhis, Start),
    (   step(X, Next, OpenPhis, Step), Step \== unknown, Start \== unknown
    ->  fromSSAtoMCR(assign(X, lphi(Loop, Start, X + Step)), assign(X, Chain)),
        tidy(Chain, Value)
    ;   Value = unknown
    ).
value(X, Open, Value) :- assign(X, Term), !, value(Term, [X | Open], Value).
value(X, _, X) :- atomic(X), !.
value(cphi(_, A, B), Open, Value) :-
    !,
    value(A, Open, VA),
    value(B, Open, VB),
    meet(VA, VB, Value).
value(Term, Open, Value) :-
    Term =.. [Op, A, B],
    memberchk(Op, [+, -, *]),
    !,
    value(A, Open, VA),
    value(B, Open, VB),
    combine(Op, VA, VB, Value).
value(_, _, unknown).

% step(+Phi, +Term, +Open, -Step): Term is Phi + Step.
step(Phi, Phi, _, 0) :- !.
step(Phi, X, Open, Step) :-
    \+ memberchk(X, Open),
    assign(X, Term),
    step(Phi, Term, [X | Open], Step).
step(Phi, cphi(_, A, B), Open, Step) :-
    step(Phi, A, Open, SA),
    step(Phi, B, Open, SB),
    meet(SA, SB, Step).
step(Phi, Term, Open, Step) :-
    member(Term-Op, [(A + B)-(+), (B + A)-(+), (A - B)-(-)]),
    step(Phi, A, Open, SoFar),
    value(B, Open, More),
    combine(Op, SoFar, More, Step).

meet(Same, Same, Same) :- !.
meet(_, _, unknown).

tidy(mcr(_, Start, 0), Start) :- !.
tidy(Value, Value).

% The algebra of chains.
combine(_, A, B, unknown) :- memberchk(unknown, [A, B]), !.
combine(Op, A, B, Value) :-
    integer(A), integer(B),
    !,
    Term =.. [Op, A, B],
    Value is Term.
combine(-, A, B, Value) :- !, combine(*, -1, B, Minus), combine(+, A, Minus, Value).
combine(Op, A, B, Value) :- isInside(B, A), !, combine(Op, B, A, Value).
combine(+, A, B, Value) :-
    A = mcr(Loop, StartA, StepA),
    !,
    parts(Loop, B, StartB, StepB),
    combine(+, StartA, StartB, Start),
    combine(+, StepA, StepB, Step),
    tidy(mcr(Loop, Start, Step), Value).
combine(*, A, B, 0) :- memberchk(0, [A, B]), !.
combine(*, A, B, Value) :-
    A = mcr(Loop, StartA, StepA),
    !,
    parts(Loop, B, StartB, StepB),
    combine(*, StartA, StartB, Start),
    combine(+, B, StepB, NextB),
    combine(*, A, StepB, Left),
    combine(*, StepA, NextB, Right),
    combine(+, Left, Right, Step),
    tidy(mcr(Loop, Start, Step), Value).
combine(Op, A, B, Value) :-
    member(Op-Neutral, [(+)-0, (*)-1]),
    select(Neutral, [A, B], [Value]),
    !.
combine(Op, A, B, Term) :- Term =.. [Op, A, B].

parts(Loop, mcr(Loop, Start, Step), Start, Step) :- !.
parts(_, Invariant, Invariant, 0).

% A loop's facts are taken to come before those of the loops inside it.
isInside(mcr(Inner, _, _), Other) :-
    (   Other = mcr(Outer, _, _)
    ->  Inner \== Outer,
        once((assign(_, lphi(First, _, _)), memberchk(First, [Inner, Outer]))),
        First == Outer
    ;   true
    ).

%% Prints each loop phi's chain as print<scev-lite> would.

printChains :-
    forall(assign(X, lphi(_, _, _)),
           (   chain(X, Value),
               (Value == unknown -> show(X, Text) ; show(Value, Text)),
               format("%~w ~w~n", [X, Text])
           )).

show(mcr(Loop, Start, Step), Text) :-
    !,
    links(Loop, mcr(Loop, Start, Step), Links),
    atomic_list_concat(Links, ',+,', Inside),
    format(atom(Text), "{~w}<%~w>", [Inside, Loop]).
show(N, N) :- integer(N), !.
show(X, Text) :- atom(X), !, atom_concat('%', X, Text).
show(Term, Text) :-
    Term =.. [Op, A, B],
    show(A, TextA),
    show(B, TextB),
    format(atom(Text), "(~w ~w ~w)", [TextA, Op, TextB]).

links(Loop, mcr(Loop, Start, Step), [Text | Rest]) :-
    !,
    show(Start, Text),
    links(Loop, Step, Rest).
links(_, Last, [Text]) :- show(Last, Text).
