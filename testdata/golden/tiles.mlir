module @tiles {
  func.func public @main(%x: tensor<5x7xf32> {tf.aliasing_output = 0 : i32}) -> (tensor<5x7xf32>) {
    %0 = stablehlo.constant dense<0.0> : tensor<5x7xf32>
    %x.1 = stablehlo.maximum %x, %0 : tensor<5x7xf32>
    return %x.1 : tensor<5x7xf32>
  }
}
