module @fused {
  func.func public @main(%x: tensor<64x4096xi32>) -> (tensor<64xi32>, tensor<64xi32>) {
    %0 = stablehlo.constant dense<0> : tensor<i32> loc("fused.xop":3:11)
    %1 = stablehlo.constant dense<2147483647> : tensor<i32> loc("fused.xop":3:11)
    %total, %low = stablehlo.reduce(%x init: %0), (%x init: %1) across dimensions = [1] : (tensor<64x4096xi32>, tensor<64x4096xi32>, tensor<i32>, tensor<i32>) -> (tensor<64xi32>, tensor<64xi32>)
    reducer(%2: tensor<i32>, %4: tensor<i32>) (%3: tensor<i32>, %5: tensor<i32>) {
      %6 = stablehlo.add %2, %4 : tensor<i32> loc("fused.xop":3:11)
      %7 = stablehlo.minimum %3, %5 : tensor<i32> loc("fused.xop":3:11)
      stablehlo.return %6, %7 : tensor<i32>, tensor<i32>
    } loc("fused.xop":3:11)
    return %total, %low : tensor<64xi32>, tensor<64xi32>
  }
}
