package dev.xop.properties.generator;

/** Writes a few statements that start from a variable, and gives the one to go on from. */
@FunctionalInterface
interface Step {
    Variable write(Draft d, Variable x);

    static Step sequence(Step... steps) {
        return (d, x) -> {
            Variable last = x;
            for (Step step : steps) {
                last = d.attempt(step, last);
            }
            return last;
        };
    }

    static Step anyOf(Step... steps) {
        return (d, x) -> d.pick(steps).write(d, x);
    }

    static Step sometimes(Step step) {
        return (d, x) -> d.chance(0.5) ? step.write(d, x) : x;
    }
}
