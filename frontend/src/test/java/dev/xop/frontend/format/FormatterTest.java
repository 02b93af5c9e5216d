package dev.xop.frontend.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xop.ir.source.SourceFile;
import org.junit.jupiter.api.Test;

class FormatterTest {

    private static String format(String text) {
        Formatter.Formatted formatted = Formatter.format(new SourceFile("main.xop", text));
        assertThat(formatted.errors()).as(text).isEmpty();
        return formatted.text();
    }

    @Test
    void laysOutTheOneStyle() {
        assertThat(format("""


                const K=3 ; def f( x,k:i32=- 1,flag = True )->f32 [ ...,N ]=
                x [ 1 : : - 1 , ... , : ] .T**-k#why\t



                op g(
                        a:f32[N over chips],
                   # between
                 inout b : f32,
                      )
                {

                \tif a[0]>0{b=1;c=2;}
                    else
                    if not(b<0) { b-=sum (a,axis = - 1) +
                  1 .T ; c=[ - v for v in(1,2) ] }
                    # last

                }
                test"t"{expect-1<0;expect[0]=1;expect(x=>x)(1)==1}
                """)).isEqualTo("""
                const K = 3
                def f(x, k: i32 = -1, flag=true) -> f32[..., N] =
                  x[1::-1, ..., :].T ** -k  #why

                op g(
                  a: f32[N over chips],
                  # between
                  inout b: f32,
                ) {
                  if a[0] > 0 { b = 1; c = 2 } else if not (b < 0) {
                    b -= sum(a, axis=-1) +
                      1 .T
                    c = [-v for v in (1, 2)]
                  }
                  # last
                }
                test "t" { expect -1 < 0; expect[0] = 1; expect (x => x)(1) == 1 }
                """);
    }

    @Test
    void leavesAFileThatDoesNotParse() {
        Formatter.Formatted formatted = Formatter.format(new SourceFile("main.xop", "const  K=("));
        assertThat(formatted.errors()).hasSize(1);
        assertThat(formatted.text()).isEqualTo("const  K=(");
    }
}
