XOP ?= xop
XOPFLAGS ?= -D B=8
MODULES := build/search.mlir

all: $(MODULES)

build/%.mlir: %.xop
	$(XOP) compile $< $(XOPFLAGS) -o $@ --manifest --depfile build/$*.d

clean:
	rm -rf build

.PHONY: all clean
-include $(MODULES:.mlir=.d)
