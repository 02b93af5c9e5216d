module @scatter {
  func.func public @main(%counts: tensor<300xi32>, %ids: tensor<16xui8>) -> (tensor<300xi32>) {
    %0 = stablehlo.constant dense<1> : tensor<16xi32>
    %1 = stablehlo.convert %ids : (tensor<16xui8>) -> tensor<16xi32>
    %2 = stablehlo.reshape %1 : (tensor<16xi32>) -> tensor<16x1xi32>
    %3 = stablehlo.constant dense<300> : tensor<16x1xi32>
    %4 = stablehlo.constant dense<0> : tensor<16x1xi32>
    %5 = stablehlo.compare GE, %2, %4, SIGNED : (tensor<16x1xi32>, tensor<16x1xi32>) -> tensor<16x1xi1>
    %6 = stablehlo.compare LT, %2, %3, SIGNED : (tensor<16x1xi32>, tensor<16x1xi32>) -> tensor<16x1xi1>
    %7 = stablehlo.and %5, %6 : tensor<16x1xi1>
    %8 = stablehlo.constant dense<0> : tensor<i32>
    %9 = stablehlo.pad %counts, %8, low = [0], high = [1], interior = [0] : (tensor<300xi32>, tensor<i32>) -> tensor<301xi32>
    %10 = stablehlo.select %7, %2, %3 : tensor<16x1xi1>, tensor<16x1xi32>
    %14 = "stablehlo.scatter"(%9, %10, %0) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
    ^bb0(%11: tensor<i32>, %12: tensor<i32>):
      %13 = stablehlo.add %11, %12 : tensor<i32>
      stablehlo.return %13 : tensor<i32>
    }) : (tensor<301xi32>, tensor<16x1xi32>, tensor<16xi32>) -> tensor<301xi32>
    %counts.1 = stablehlo.slice %14 [0:300] : (tensor<301xi32>) -> tensor<300xi32>
    return %counts.1 : tensor<300xi32>
  }
}
