package dev.xop.properties.generator;

import static dev.xop.properties.generator.Step.anyOf;
import static dev.xop.properties.generator.Step.sequence;
import static dev.xop.properties.generator.Step.sometimes;

import java.util.ArrayList;
import java.util.List;

/** The steps that programs are made of. Most come in the orders that rules match, or nearly match. */
final class Motifs {
    private static final Step SHAPE =
            anyOf(Movement::transpose, Movement::flip, Movement::reshape, Movement::broadcast, Movement::concat);
    private static final Step MAP = anyOf(
            Arithmetic::unary,
            Arithmetic::withNumber,
            Arithmetic::withTensor,
            Arithmetic::choose,
            Arithmetic::cast,
            Arithmetic::withConstant);
    private static final Step PAD =
            anyOf(Movement::pad, Movement::pad, Movement::padTwice, Arithmetic::ofTwoPads, Movement::joinPads);

    static final Step SELECTION = anyOf(
            Selecting::sort,
            Selecting::sortedEnd,
            Selecting::topK,
            Selecting::topK,
            Selecting::approximate,
            Selecting::approximate,
            Selecting::argBest,
            Selecting::argBest,
            Selecting::filter,
            Folding::cumulative);

    private static final List<Step> STRAIGHT = List.of(
            sequence(MAP, MAP),
            sequence(Arithmetic::unary, Arithmetic::functions),
            sequence(Arithmetic::withNumber, Arithmetic::withConstant),
            sequence(Arithmetic::cast, Arithmetic::cast),
            anyOf(
                    twice(Movement::transpose),
                    twice(Movement::flip),
                    twice(Movement::reshape),
                    twice(Movement::broadcast),
                    twice(Movement::slice)),
            sequence(SHAPE, sometimes(SHAPE), Movement::slice),
            sequence(PAD, sometimes(MAP), Movement::slice),
            sequence(PAD, SHAPE, sometimes(Movement::slice)),
            sequence(PAD, SHAPE, sometimes(Folding::reduce)),
            sequence(PAD, sometimes(MAP), Folding::reduce),
            sequence(
                    PAD, anyOf(Folding::contract, Folding::statistic, Arithmetic::bitcast), sometimes(Movement::slice)),
            Folding::customOfPads,
            Folding::contractPads,
            sequence(sometimes(Movement::transpose), Folding::contract),
            Folding::window,
            anyOf(Movement::tiles, Movement::rejoin),
            sequence(SHAPE, Folding::reduce),
            sequence(SHAPE, anyOf(Folding::reduce, Folding::statistic, Folding::custom)),
            Folding::reduceTwice,
            Folding::siblings,
            anyOf(Folding::custom, Folding::normalize, ControlFlow::scan),
            SELECTION,
            anyOf(Selecting::sortedEnd, Selecting::argBest),
            sequence(Folding::cumulative, sometimes(Selecting::quantile)),
            anyOf(Indexing::read, Indexing::update),
            anyOf(Indexing::byIds, Indexing::byIds, Indexing::search),
            sequence(Movement::rearrange, anyOf(Movement::rearrange, Arithmetic::bitcast, Arithmetic::noise)));

    static final List<Step> ALL = all();

    private Motifs() {}

    private static List<Step> all() {
        Step any = (d, x) -> d.pickFrom(STRAIGHT).write(d, x);
        List<Step> all = new ArrayList<>(STRAIGHT);
        all.addAll(List.of(
                ControlFlow.loop(any),
                ControlFlow.branch(any),
                anyOf(ControlFlow.loop(ControlFlow.branch(any)), ControlFlow.branch(ControlFlow.loop(any)))));
        return List.copyOf(all);
    }

    private static Step twice(Step step) {
        return sequence(step, step);
    }
}
