module @plain {
  func.func public @main(%x: tensor<6xf32>, %limit: tensor<f32>) -> (tensor<6xf32>, tensor<i32>) {
    %0 = stablehlo.constant dense<0> : tensor<i32>
    %x.3, %steps.2 = stablehlo.while(%x.1 = %x, %steps = %0) : tensor<6xf32>, tensor<i32>
    cond {
      %1 = stablehlo.constant dense<0.0> : tensor<f32>
      %2 = stablehlo.pad %x.1, %1, low = [1], high = [1], interior = [0] : (tensor<6xf32>, tensor<f32>) -> tensor<8xf32>
      %3 = stablehlo.reduce(%2 init: %1) applies stablehlo.add across dimensions = [0] : (tensor<8xf32>, tensor<f32>) -> tensor<f32>
      %4 = stablehlo.compare GT, %3, %limit, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %4 : tensor<i1>
    } do {
      %5 = stablehlo.constant dense<0.5> : tensor<6xf32>
      %x.2 = stablehlo.multiply %x.1, %5 : tensor<6xf32>
      %6 = stablehlo.constant dense<1> : tensor<i32>
      %steps.1 = stablehlo.add %steps, %6 : tensor<i32>
      stablehlo.return %x.2, %steps.1 : tensor<6xf32>, tensor<i32>
    }
    return %x.3, %steps.2 : tensor<6xf32>, tensor<i32>
  }
}
